kernel void parent(global int *out, int count) {
  const int4 captured = (int4)(1, 2, 3, 1000);
  clk_event_t done;
  out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), ^{
    out[8 + get_global_id(0)] = captured.w + get_global_id(0);
  });
  const size_t offset[2] = {5, 1}, items[2] = {4, 1}, group[2] = {2, 1};
  out[1] = enqueue_kernel(
      get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(offset, items, group), 0, 0,
      &done,
      ^(local void *first, local void *second) {
        local int *a = first, *b = second;
        const size_t me = get_local_id(0);
        a[me] = get_global_id(0), b[me] = 10 * get_global_id(1) + 100 * get_work_dim();
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0) - 1] = a[1 - me] + b[1 - me];
      },
      8u, 8u);
  out[2] = is_valid_event(done);
  release_event(done);
  out[3] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(5, 2),
                          ^{
                          });
}
