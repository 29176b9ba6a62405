// The database libraries whose tables are known. Each is one file, built from the parts in `shared/orms.ts`.
import type { Orm } from '../shared/orms.ts';
import { activeRecord } from './active-record.ts';
import { diesel } from './diesel.ts';
import { django } from './django.ts';
import { drizzle } from './drizzle.ts';
import { eloquent } from './eloquent.ts';
import { entityFramework } from './entity-framework.ts';
import { gorm } from './gorm.ts';
import { jpa } from './jpa.ts';
import { mongoose } from './mongoose.ts';
import { prisma } from './prisma.ts';
import { sequelize } from './sequelize.ts';
import { sql } from './sql.ts';
import { sqlalchemy } from './sqlalchemy.ts';
import { typeorm } from './typeorm.ts';

/** Where two declare the same table, the earlier one's declaration is its model. */
export const ORMS: readonly Orm[] = [
  django,
  sqlalchemy,
  prisma,
  typeorm,
  drizzle,
  sequelize,
  mongoose,
  activeRecord,
  eloquent,
  jpa,
  entityFramework,
  gorm,
  diesel,
  sql,
];
