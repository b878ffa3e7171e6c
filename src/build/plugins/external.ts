import type { Resource } from '../../resource/resource.js';
import { KustardError } from '../../yaml/error.js';
import type { Scope } from '../scope.js';
import type { Generate, Transform } from '../step.js';

export function externalGenerator(_scope: Scope, config: Resource): Generate {
  throw new KustardError('this build cannot run plugins', config.doc);
}

export function externalTransformer(_scope: Scope, config: Resource): Transform {
  throw new KustardError('this build cannot run plugins', config.doc);
}
