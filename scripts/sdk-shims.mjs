// The build puts this in place of the SDK's choice for Node, whose validator, Ajv, would slow every start.
export const { process } = globalThis;
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
