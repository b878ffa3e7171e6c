import { type Check, each, fields, formed } from '../../values/checks.js';
import { dnsLabel, IP_ADDRESS, ipAddress, portNumber } from '../../values/forms.js';

const addressesFitType: Check = (slice) => {
  const type = slice.get('addressType').text;
  if (type !== 'IPv4' && type !== 'IPv6') return;
  const address = formed('format', {
    test: (text) => IP_ADDRESS.test(text) && text.includes(type === 'IPv4' ? '.' : ':'),
    expected: `an ${type} address`,
  });
  each(fields({ addresses: each(address) }))(slice.get('endpoints'));
};

export const ENDPOINT_RULES: Readonly<Record<string, Check>> = {
  'core.v1.EndpointAddress': fields({ ip: ipAddress, hostname: dnsLabel }),
  'core.v1.EndpointPort': fields({ name: dnsLabel, port: portNumber }),
  'discovery.v1.EndpointSlice': addressesFitType,
  'discovery.v1.EndpointPort': fields({ name: dnsLabel }),
};
