// Stands in for libcudadevrt: it records each launch, for the test to carry out.
struct dim3 {
  unsigned x, y, z;
};

struct launch {
  alignas(64) char parameters[192];
  unsigned grid[3], block[3], shared, stream;
} launches[2];
static unsigned count;

void *__cudaCDP2GetParameterBufferV2(void *, struct dim3 grid, struct dim3 block, unsigned shared) {
  launches[count] = (struct launch){
      {}, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, 0,
  };
  return &launches[count++];
}

int __cudaCDP2LaunchDeviceV2(struct launch *launch, unsigned long stream) {
  launch->stream = stream;
  return 0;
}
