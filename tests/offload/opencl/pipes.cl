#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void produce(write_only pipe int2 out, global int *refused) {
  const int2 packet = (int2)(get_global_id(0), 7);
  if (write_pipe(out, &packet) != 0)
    atomic_inc(refused);
}

kernel void produce_in_order(write_only pipe int2 out, global int *refused) {
  const int2 packet = (int2)(get_global_id(0), 8);
  const reserve_id_t all = work_group_reserve_write_pipe(out, get_local_size(0));
  if (!is_valid_reserve_id(all)) {
    atomic_inc(refused);
    return;
  }
  write_pipe(out, all, get_local_id(0), &packet);
  work_group_commit_write_pipe(out, all);
}

// Each work-item takes two packets, and the sub-group then one for each.
kernel void consume(read_only pipe int2 in, global int *out) {
  int2 first, second, third = -1;
  const reserve_id_t two = reserve_read_pipe(in, 2);
  read_pipe(in, two, 0, &first), read_pipe(in, two, 1, &second);
  commit_read_pipe(in, two);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  const reserve_id_t rest = sub_group_reserve_read_pipe(in, get_sub_group_size());
  if (is_valid_reserve_id(rest))
    read_pipe(in, rest, get_sub_group_local_id(), &third);
  vstore4((int4)(second.x - first.x, second.y, third.x, get_pipe_max_packets(in)), get_global_id(0),
          out);
}

kernel void drain(read_only pipe int2 in, global int *out) {
  out[0] = get_pipe_num_packets(in);
  for (int2 packet; read_pipe(in, &packet) == 0;)
    out[1] += packet.x;
}
