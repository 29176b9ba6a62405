// The change operations.
import { edit } from './edit.ts';
import { session, undo } from './session.ts';

export const changeOperations = { edit, session, undo };
