import { locate, type Place } from '../../diagnostics/place.js';
import { type RuleName, type Severity, severityOf } from './rules.js';

export interface Finding {
  readonly rule: RuleName;
  /** Where the value was written. */
  readonly place: Place;
  /** Such as `Deployment shop/web`, or empty. */
  readonly object: string;
  /** The path of the field, or empty for the whole object. */
  readonly field: string;
  /** Reads on from the field: `must be a number`. */
  readonly message: string;
  readonly hint?: string | undefined;
}

/** Something about which `check` can say nothing. */
export interface NotChecked {
  /** A kind, a rule of a kind, or an Application. */
  readonly what: string;
  readonly reason: string;
}

/** What was found in one kustomization or Application. */
export interface AppFindings {
  readonly app: string;
  readonly objects: number;
  readonly findings: readonly Finding[];
  readonly notChecked: readonly NotChecked[];
}

/** A finding as plain data. */
export interface ReportedFinding extends Omit<Finding, 'place'> {
  readonly severity: Severity;
  readonly file?: string;
  readonly line?: number;
}

export function plainFinding({ place, rule, ...rest }: Finding): ReportedFinding {
  return { ...locate(place), severity: severityOf(rule), rule, ...rest };
}

/** The object, the field and what is wrong with it. */
export function describeFinding({ object, field, message }: Omit<Finding, 'place'>): string {
  return `${object && `${object}: `}${field && `${field} `}${message}`;
}
