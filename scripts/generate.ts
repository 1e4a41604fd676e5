import { writeFileSync } from 'node:fs';
import { generatedFiles } from './generated-files';

for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text);
