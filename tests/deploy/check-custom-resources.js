// Checks the objects on stdin, a JSON list, against the schemas of the Gateway API and the Prometheus Operator.
import { readFileSync } from "node:fs";
import { HTTPRoute } from "@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/HTTPRoute";
import { PrometheusRule } from "@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/PrometheusRule";
import { ServiceMonitor } from "@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/ServiceMonitor";

const models = { HTTPRoute, PrometheusRule, ServiceMonitor };

// The validators pass over a field that they do not know, so those that they never read are collected.
function watched(value, path, unread) {
  if (typeof value !== "object" || value === null) return value;
  for (const [key, field] of Object.entries(value)) {
    unread.add(`${path}.${key}`);
    value[key] = watched(field, `${path}.${key}`, unread);
  }
  return new Proxy(value, {
    get(target, key) {
      unread.delete(`${path}.${String(key)}`);
      return target[key];
    },
  });
}

for (const object of JSON.parse(readFileSync(0, "utf8"))) {
  const unread = new Set();
  const model = new models[object.kind](object);
  model.spec = watched(object.spec, "spec", unread);
  model.validate();
  if (unread.size > 0) throw new Error(`${object.kind} has unknown fields: ${[...unread].join(", ")}`);
}
