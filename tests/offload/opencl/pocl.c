// usage: pocl SOURCE KERNEL... <input >output
//
// Runs each kernel on the machine's OpenCL, as tests/compiler/offload/compared.rs does in the
// simulator, and writes their output buffers one after another.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 96, GROUP = 48, INPUT_BYTES = 1 << 14, OUTPUT_BYTES = 1 << 17 };

static cl_int status;

static void check(const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with %d\n", step, status);
    exit(1);
  }
}

int main(int count, char **arguments) {
  static char text[1 << 16], input[INPUT_BYTES], output[OUTPUT_BYTES], zeros[OUTPUT_BYTES];
  FILE *file = fopen(arguments[1], "r");
  if (!file || !fread(text, 1, sizeof text - 1, file) || !fread(input, sizeof input, 1, stdin))
    return 2;
  cl_platform_id platform;
  cl_device_id device;
  status = clGetPlatformIDs(1, &platform, NULL);
  check("finding a platform");
  status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  check("finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check("making a queue");
  const char *source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  status = clBuildProgram(program, 1, &device, "-cl-opt-disable", NULL, NULL);
  check("building");
  for (int index = 2; index < count; ++index) {
    cl_kernel kernel = clCreateKernel(program, arguments[index], &status);
    check(arguments[index]);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof input, input, &status);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &status);
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    const size_t items = ITEMS, group = GROUP;
    status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
    check("launching");
    status = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof output, output, 0, NULL, NULL);
    check("reading");
    fwrite(output, sizeof output, 1, stdout);
  }
}
