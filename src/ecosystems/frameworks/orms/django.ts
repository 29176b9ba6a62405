// Django: a model's table is named after its application and its class.
import { words } from '../../../languages/forms.ts';
import { PYTHON } from '../shared/file-types.ts';
import { classTables, type Orm } from '../shared/orms.ts';

export const django: Orm = {
  name: 'Django',
  sign: { files: /(?:^|\/)models(?:\/.*)?\.py$/, identifiers: ['django'], pattern: /^from django\b/m },
  tables(file) {
    const application = /(\w+)\/models(?:\/|\.py)/.exec(file.path)?.[1] ?? 'app';
    const isModel =
      /^(?=[\s\S]*?\bclass \w+\()(?![\s\S]*\b(?:abstract|proxy) = True)[\s\S]*\bmodels\.(?:Model\b|\w+Field\(|ForeignKey\()/;
    return classTables(file, isModel, /\bdb_table = ["'](\w+)/, (name) => `${application}_${name.toLowerCase()}`);
  },
  records: { files: PYTHON, methods: words('save asave delete adelete') },
};
