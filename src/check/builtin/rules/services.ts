import {
  type Check,
  demand,
  each,
  fields,
  forbid,
  formed,
  oneOf,
  range,
  refuseRepeats,
  required,
  uniqueBy,
  when,
} from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import {
  CIDR,
  DNS_SUBDOMAIN,
  dnsLabel,
  ipAddress,
  portNumber,
  portNumberOrName,
  qualifiedName,
} from '../../values/forms.js';
import { labels } from './metadata.js';

const protocolOf = (port: Field): string => port.get('protocol').text || 'TCP';

const ports: Check = (list) => {
  const { items } = list;
  if (items.length > 1) for (const port of items) demand(port.get('name'), 'when there are several ports');
  uniqueBy('name')(list);
  for (const key of ['port', 'nodePort']) {
    const numbers = items.map((port) => port.get(key)).filter(({ number }) => number);
    refuseRepeats(numbers, (field) => `${field.number} ${protocolOf(field.parent as Field)}`);
  }
};

const fitsType: Check = (spec) => {
  const type = spec.get('type').text || 'ClusterIP';
  const condition = `when the type is ${type}`;
  const clusterIP = spec.get('clusterIP');
  const isHeadless = (clusterIP.text || spec.get('clusterIPs').items[0]?.text) === 'None';
  const forbidAll = (...keys: string[]): unknown => keys.map((key) => forbid(spec.get(key), condition));
  if (type === 'ExternalName') {
    demand(spec.get('externalName'), condition);
    formed('name', { ...DNS_SUBDOMAIN, test: (text) => !text || DNS_SUBDOMAIN.test(text.replace(/\.$/, '')) })(
      spec.get('externalName'),
    );
    forbidAll('clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy', 'externalTrafficPolicy');
  } else if (!isHeadless) demand(spec.get('ports'));
  if (isHeadless && /^(NodePort|LoadBalancer)$/.test(type)) clusterIP.report('conflict', `cannot be None ${condition}`);
  if (/^(ClusterIP|NodePort|ExternalName)$/.test(type))
    forbidAll('loadBalancerSourceRanges', 'loadBalancerClass', 'allocateLoadBalancerNodePorts');
  const healthPort = spec.get('healthCheckNodePort');
  if (healthPort.number && !(type === 'LoadBalancer' && spec.get('externalTrafficPolicy').text === 'Local'))
    forbid(healthPort, 'unless the type is LoadBalancer and externalTrafficPolicy is Local');
  if (type !== 'ClusterIP') return;
  if (!spec.get('externalIPs').isSet) forbidAll('externalTrafficPolicy');
  for (const port of spec.get('ports').items) if (port.get('nodePort').number) forbid(port.get('nodePort'), condition);
};

/** Older servers drop the field. */
const TRAFFIC_DISTRIBUTION = 31;

const clusterIP = when((field) => field.text !== 'None', ipAddress);

export const SERVICE_RULES: Readonly<Record<string, Check>> = {
  'core.v1.Service': required('spec'),
  'core.v1.ServiceSpec': fields(
    {
      ports,
      selector: labels,
      clusterIP,
      clusterIPs: each(clusterIP),
      externalIPs: each(ipAddress),
      loadBalancerSourceRanges: each(formed('format', { ...CIDR, test: (text) => CIDR.test(text.trim()) })),
      loadBalancerClass: qualifiedName,
      trafficDistribution: when(
        ({ subject }) => subject.minor >= TRAFFIC_DISTRIBUTION,
        oneOf('PreferClose', 'PreferSameZone', 'PreferSameNode'),
      ),
    },
    fitsType,
  ),
  'core.v1.ServicePort': fields({
    name: dnsLabel,
    port: portNumber,
    targetPort: when((field) => field.number !== 0, portNumberOrName),
    nodePort: range(0, 65535, 'port'),
    appProtocol: qualifiedName,
  }),
  'core.v1.ClientIPConfig': fields({ timeoutSeconds: range(1, 86400) }),
};
