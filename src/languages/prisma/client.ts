// The name by which code finds the model behind a property of the generated client, as in `prisma.user`.
import { globalName } from '../expression.ts';

export const clientProperty = (model: string): string => model.charAt(0).toLowerCase() + model.slice(1);

export const modelName = (property: string): string => globalName(`prisma ${property}`);
