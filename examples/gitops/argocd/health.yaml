# Merge into Argo CD's argocd-cm. Without it, Argo CD calls every DropoutSelection healthy.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations.health.dropout-operator.io_DropoutSelection: |
    local health = {status = "Progressing", message = "waiting for the operator"}
    if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
      return health
    end
    -- A request for a rerun changes no generation. Status shortens a value of over 256 bytes.
    local rerun = (obj.metadata.annotations or {})["dropout-operator.io/rerun"] or ""
    if #rerun <= 256 and rerun ~= (obj.status.observedRerun or "") then
      return health
    end
    for _, condition in ipairs(obj.status.conditions or {}) do
      if condition.type == "Stalled" and condition.status == "True" then
        return {status = "Degraded", message = condition.message}
      end
      if condition.type == "Ready" then
        health.message = condition.message
        -- Also while suspended or held: Argo CD's own "Suspended" would hold up later sync waves.
        if condition.status == "True" then
          health.status = "Healthy"
        end
      end
    end
    return health
