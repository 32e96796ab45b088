import {
  array,
  boolean,
  description,
  number,
  object,
  optional,
  picklist,
  pipe,
  string,
} from 'valibot'

const USUAL = { array, boolean, description, number, object, optional, picklist, pipe, string }

/** The whole of Valibot is nearly as large as the runtime, so it is loaded only for a rarer name. */
export const v = new Proxy(USUAL, {
  get: (usual, name) => Reflect.get(usual, name) ?? require('./valibot.cjs')[name],
})
