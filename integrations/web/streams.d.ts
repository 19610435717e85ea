// What TypeScript's own library of this version lacks.
declare const CompressionStream: new (format: string) => GenericTransformStream;
declare const DecompressionStream: new (format: string) => GenericTransformStream;
