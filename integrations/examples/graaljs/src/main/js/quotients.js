const api = name => Java.type(`uk.ac.manchester.tornado.api.${name}`);
const [TaskGraph, Plan, IntArray] = ['TaskGraph', 'TornadoExecutionPlan', 'types.arrays.IntArray'].map(api);
const { EVERY_EXECUTION } = api('enums.DataTransferMode');
const Kernels = Java.type('Kernels');

function sumOfQuotients(numbers, divisor) {
    const input = IntArray.fromArray(numbers), quotients = new IntArray(numbers.length), total = new IntArray(1);
    const plan = new Plan(new TaskGraph('script')
        .transferToDevice(EVERY_EXECUTION, input)
        .task('divide', Kernels.DIVIDE, input, divisor, quotients)
        .task('sum', Kernels.SUM, quotients, total)
        .transferToHost(EVERY_EXECUTION, total)
        .snapshot());
    try {
        plan.execute();
        return total.get(0);
    } finally {
        plan.close();
    }
}

console.log(sumOfQuotients([10, 20, 30, 45], 10)); // prints 10
try {
    sumOfQuotients([1], 0);
} catch (e) {
    console.log(e.getClass().getSimpleName()); // prints ArithmeticException
}
