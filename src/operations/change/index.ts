// The change operations.
import { edit } from './edit.ts';
import { session } from './session.ts';

export const changeOperations = { edit, session };
