import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { configSchema } from '../src/suite/schema/config';
import { domainSchema } from '../src/suite/schema/domain';
import { personaSchema } from '../src/suite/schema/persona';
import { rulesFileSchema } from '../src/suite/schema/rule';
import { taskFileSchema } from '../src/suite/schema/task';
import { jsonSchemaOf } from '../src/suite/yaml/validate';
import { reference } from './reference';

const SCHEMAS = {
  rehearse: configSchema,
  domain: domainSchema,
  task: taskFileSchema,
  persona: personaSchema,
  rules: rulesFileSchema,
};

/** The committed files that are made from the source, by path. */
export function generatedFiles(): Record<string, string> {
  const schemas = Object.entries(SCHEMAS).map(([name, schema]) => [
    `schemas/${name}.schema.json`,
    `${JSON.stringify(jsonSchemaOf(schema), null, 2)}\n`,
  ]);
  return {
    ...Object.fromEntries(schemas),
    'templates/module/rehearse.d.ts': moduleTypes(),
    'docs/reference.md': reference(),
  };
}

function moduleTypes(): string {
  const { outputText } = ts.transpileDeclaration(
    readFileSync('src/world/module-api.ts', 'utf8'),
    {},
  );
  const body = outputText
    .replaceAll('export declare ', 'export ')
    .replace('export {};\n', '')
    .replace(/^(?=.)/gm, '    ');
  return `// The types of a domain module, for your editor. Rehearse itself does not read this file.\ndeclare module 'rehearse' {\n${body}}\n`;
}
