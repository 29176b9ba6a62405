// The dotted keys of a settings schema.
import { z } from 'zod';

interface Shape {
  properties?: Record<string, Shape>;
  propertyNames?: { enum?: string[] };
}

function keysIn({ properties, propertyNames }: Shape, prefix: string): string[] {
  if (properties) return Object.entries(properties).flatMap(([key, inner]) => keysIn(inner, `${prefix}${key}.`));
  return propertyNames?.enum?.map((key) => prefix + key) ?? [prefix.slice(0, -1)];
}

/** The keys that hold a value or a list, and no nested keys. */
export function settingKeys(schema: z.ZodType): string[] {
  const shape = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as Shape;
  return keysIn(shape, '').filter((key) => key !== '$schema');
}
