# expect: same kernel object
def make_server(queue, program):
    kernel = cl.Kernel(program, "churn")
    return lambda state_d, n: kernel(queue, (1,), None, state_d, np.uint32(n)).wait()
