// The layouts that a game declares for its values: {kind, names, parts}.

export const WHOLE = new Set(['byte', 'short', 'ushort', 'int', 'uint', 'long']);
export const plainShape = (kind) => ({ kind, names: [], parts: [] });
export const isNumber = ({ kind }) => WHOLE.has(kind) || kind === 'float' || kind === 'double';
export const axesOf = ({ kind }) => ({ vec3: ['x', 'y', 'z'], quat: ['x', 'y', 'z', 'w'] })[kind];

/** A map is a list of such pairs. */
export const pairOf = (map) => ({ kind: 'record', names: ['key', 'value'], parts: map.parts });

/** What a new value starts as. */
export function zeroOf(shape) {
  if (isNumber(shape)) return 0;
  if (axesOf(shape)) return axesOf(shape).map((axis) => (axis === 'w' ? 1 : 0));
  switch (shape.kind) {
    case 'boolean': return false;
    case 'nullable': return null;
    case 'list': case 'map': return [];
    case 'record': return Object.fromEntries(shape.names.map((name, i) => [name, zeroOf(shape.parts[i])]));
    default: return shape.names[0] ?? '';
  }
}

/** The ways into a value that a query takes, each as {steps, several}. */
export function pathsOf(shape, steps = [], several = false) {
  const size = { steps: [...steps, '#size'], several };
  if (axesOf(shape)) return axesOf(shape).map((axis) => ({ steps: [...steps, axis], several }));
  switch (shape.kind) {
    case 'nullable': return pathsOf(shape.parts[0], steps, several);
    case 'record': return shape.names.flatMap((name, i) => pathsOf(shape.parts[i], [...steps, name], several));
    case 'list': return [size, ...pathsOf(shape.parts[0], steps, true)];
    case 'map': return [size];
    case 'opaque': case 'bytes': case 'large_bytes': return [];
    default: return [{ steps, several }];
  }
}
