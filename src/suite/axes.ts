export const MODALITIES = ['text', 'voice'] as const;
export const INJECTIONS = ['none', 'persona', 'context'] as const;

export type Modality = (typeof MODALITIES)[number];
export type Injection = (typeof INJECTIONS)[number];
