# Turnstone on stores that someone else runs, behind a Gateway. Change each line marked "yours".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnstone
resources:
  - ../../base
  - route.yaml
  - probe-policy.yaml

# To scale matchmaking on queue wait as well as on CPU, and for nightly backups:
# components:
#   - ../../components/queue-wait
#   - ../../components/backup

images:
  - name: turnstone
    newName: images.example.org/turnstone # yours

configMapGenerator:
  - name: turnstone
    behavior: merge
    literals:
      - TURNSTONE_TRUSTED_PROXY=192.0.2.0/28 # yours: the Gateway's pods, and no others
      - TURNSTONE_PROBE_URL=https://turnstone.example.org # yours: clocks stop while it does not answer
      - TURNSTONE_PUBLIC_URL=https://turnstone.example.org # yours
