// What browsers have for exact numbers in JSON, and TypeScript's own library lacks.
interface JSON {
  parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): any;
  rawJSON(text: string): object;
}
