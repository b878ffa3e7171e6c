/** Ingresses and network policies. */
import {
  all,
  atLeastOne,
  atMostOne,
  type Check,
  demand,
  each,
  exactlyOne,
  fields,
  forbid,
  formed,
  refuseRepeats,
  required,
} from '../../values/checks.js';
import {
  CIDR,
  DNS_1035_LABEL,
  DNS_SUBDOMAIN,
  dnsSubdomain,
  IP_ADDRESS,
  portName,
  portNumber,
  portNumberOrName,
} from '../../values/forms.js';

const isHost = (text: string): boolean => DNS_SUBDOMAIN.test(text.replace(/^\*\./, ''));
const HOST = 'a host name in lower case, such as shop.example.com or *.example.com';
const cidr = formed('format', CIDR);

const ingressPath: Check = (map) => {
  const path = map.get('path');
  const isLiteral = /^(Exact|Prefix)$/.test(map.get('pathType').text);
  if (isLiteral) demand(path);
  if (path.text && !path.text.startsWith('/')) path.mustBe('format', 'a path that starts with "/"');
  else if (isLiteral && /\/\/|\/\.\.?(\/|$)|%2f/i.test(path.text))
    path.mustBe('format', 'a path without "//", "/./", "/../" or "%2f"');
};

const oneIngressClass: Check = (ingress) => {
  const annotation = ingress.get('metadata', 'annotations', 'kubernetes.io/ingress.class');
  const name = ingress.get('spec', 'ingressClassName');
  if (annotation.isText && name.isText && annotation.text !== name.text)
    annotation.mustBe('conflict', `the same as ingressClassName, ${name.shown}`);
};

const policyPort = fields({ port: portNumberOrName, endPort: portNumber }, (map) => {
  const [port, end] = [map.get('port'), map.get('endPort')];
  if (port.number === undefined) forbid(end, 'unless port is a number');
  else if ((end.number ?? Infinity) < port.number) end.mustBe('port', `at least the port ${port.shown}`);
});

export const INGRESS_RULES: Readonly<Record<string, Check>> = {
  'networking.v1.Ingress': all(required('spec'), oneIngressClass),
  'networking.v1.IngressSpec': fields({ ingressClassName: dnsSubdomain }, atLeastOne('rules', 'defaultBackend')),
  'networking.v1.IngressRule': fields({
    host: formed('format', { test: (text) => isHost(text) && !IP_ADDRESS.test(text), expected: HOST }),
  }),
  'networking.v1.IngressTLS': fields({
    hosts: each(formed('format', { test: isHost, expected: HOST })),
    secretName: dnsSubdomain,
  }),
  'networking.v1.HTTPIngressPath': ingressPath,
  'networking.v1.IngressBackend': exactlyOne('service', 'resource'),
  'networking.v1.IngressServiceBackend': fields({ name: formed('name', DNS_1035_LABEL) }, required('port')),
  'networking.v1.ServiceBackendPort': fields({ name: portName }, (port) => {
    if (port.get('name').isSet && port.get('number').number === 0) return;
    exactlyOne('name', 'number')(port);
    portNumber(port.get('number'));
  }),
  'networking.v1.IngressClass': required('spec'),
  'networking.v1.IngressClassSpec': fields(
    {
      controller: formed('format', {
        test: (text) => text.length <= 250 && /\/./.test(text) && DNS_SUBDOMAIN.test(text.replace(/\/.*/s, '')),
        expected: 'a path after a domain, such as example.com/controller',
      }),
    },
    required('controller'),
  ),
  'networking.v1.NetworkPolicySpec': fields({
    policyTypes: (list) => list.items.length > 2 && refuseRepeats(list.items),
  }),
  'networking.v1.NetworkPolicyPort': policyPort,
  'networking.v1.NetworkPolicyPeer': all(
    atLeastOne('podSelector', 'namespaceSelector', 'ipBlock'),
    atMostOne('ipBlock', 'podSelector'),
    atMostOne('ipBlock', 'namespaceSelector'),
  ),
  'networking.v1.IPBlock': fields({ cidr, except: each(cidr) }),
};
