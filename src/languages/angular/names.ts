// The global names under which decorated classes are exported, so that templates can find them.
import { globalName } from '../expression.ts';

/** A selector looks like `app-card`, `[appTooltip]` or `button[appSubmit]`. */
export const selectorName = (selector: string): string => globalName(`selector ${selector}`);

export const pipeName = (name: string): string => globalName(`pipe ${name}`);

/** The `transform` method of that pipe. */
export const transformName = (name: string): string => globalName(`transform ${name}`);

/** The instance of the component whose `templateUrl` ends in that file name. */
export const ownerName = (fileName: string): string => globalName(`owner ${fileName}`);
