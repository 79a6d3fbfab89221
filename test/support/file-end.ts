/** What is to be done once the running test file has ended. Modules outlive a file, so their own `afterAll` would run only once. */
export const atEndOfFile = [];
