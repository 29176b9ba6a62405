// An operation's arguments as flat JSON Schema, which every client accepts and from which flags derive.
import { z } from 'zod';
import type { Operation } from './operation.ts';

export interface Shape {
  type?: string;
  enum?: string[];
  items?: Shape;
  properties?: Record<string, Shape>;
  required?: string[];
  description?: string;
  default?: unknown;
}

export interface Argument extends Shape {
  name: string;
  isRequired: boolean;
}

export function argumentsOf({ input }: Operation): Argument[] {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }) as Shape;
  return Object.entries(properties).map(([name, shape]) => ({
    ...shape,
    name,
    isRequired: required.includes(name),
  }));
}
