import type { KustardError } from '../../diagnostics/error.js';
import type { AppFindings } from './finding.js';

export function notBuilt(app: string, { reason, place, hint }: KustardError): AppFindings {
  return {
    app,
    objects: 0,
    findings: [{ rule: 'build', place, object: '', field: '', message: reason, hint }],
    notChecked: [],
  };
}

export function outOfReach(app: string, { reason }: KustardError): AppFindings {
  return { app, objects: 0, findings: [], notChecked: [{ what: app, reason }] };
}
