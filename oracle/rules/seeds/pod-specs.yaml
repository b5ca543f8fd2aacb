# Valid pod specs, each of which is put in a Pod and in three workloads. Show each alternative of a
# union, and each way to leave a field out. Numbers are odd, so that none is taken for a limit.
containers: [{name: web, image: "nginx:1.27"}]
---
serviceAccountName: web
nodeSelector: {disk: ssd}
hostname: web
subdomain: shop
terminationGracePeriodSeconds: 37
imagePullSecrets: [{name: registry}]
readinessGates: [{conditionType: example.com/ready}]
schedulingGates: [{name: example.com/quota}]
hostAliases: [{ip: 10.0.0.7, hostnames: [db.local]}]
dnsPolicy: None
dnsConfig: {nameservers: [10.0.0.53], searches: [shop.local], options: [{name: ndots, value: "2"}, {name: edns0}]}
os: {name: linux}
securityContext:
  runAsUser: 1007
  runAsGroup: 1009
  fsGroup: 1013
  supplementalGroups: [1019]
  fsGroupChangePolicy: OnRootMismatch
  sysctls: [{name: net.core.somaxconn, value: "1024"}]
  seccompProfile: {type: RuntimeDefault}
  appArmorProfile: {type: RuntimeDefault}
containers:
- name: web
  image: nginx
  command: [nginx]
  imagePullPolicy: IfNotPresent
  ports: [{name: http, containerPort: 8083, protocol: TCP}, {containerPort: 5353, hostPort: 5357, protocol: UDP}]
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "2", memory: 1Gi, example.com/gpu: "1"}}
  resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
  securityContext:
    runAsUser: 1021
    runAsNonRoot: true
    privileged: false
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {add: [NET_ADMIN], drop: [ALL]}
    seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
    appArmorProfile: {type: Localhost, localhostProfile: web}
---
initContainers:
- {name: setup, image: busybox}
- {name: proxy, image: envoy, restartPolicy: Always, startupProbe: {grpc: {port: 9093}}}
containers:
- name: web
  image: nginx
  livenessProbe: {httpGet: {path: /healthz, port: 8083, scheme: HTTP, httpHeaders: [{name: X-Probe, value: "1"}]}, initialDelaySeconds: 7, periodSeconds: 13, terminationGracePeriodSeconds: 17}
  readinessProbe: {tcpSocket: {port: http}, successThreshold: 5}
  startupProbe: {exec: {command: [cat, /ready]}, failureThreshold: 31}
  lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 9}}}
- name: log
  image: fluentd
  lifecycle: {postStart: {tcpSocket: {port: 8083}}, preStop: {httpGet: {port: http}}}
---
containers:
- name: web
  image: nginx
  envFrom: [{configMapRef: {name: settings}}, {prefix: DB_, secretRef: {name: db, optional: true}}]
  env:
  - {name: MODE, value: fast}
  - {name: EMPTY}
  - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
  - {name: APP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
  - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
  - {name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}
  - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}
  - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
---
volumes:
- {name: plain}
- {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
- {name: host, hostPath: {path: /var/log, type: Directory}}
- {name: claim, persistentVolumeClaim: {claimName: data}}
- {name: settings, configMap: {name: settings, defaultMode: 291, items: [{key: a, path: a.conf, mode: 257}]}}
- {name: keys, secret: {secretName: keys, defaultMode: 259, items: [{key: a, path: sub/a}]}}
- {name: share, nfs: {server: nfs.local, path: /exports}}
- {name: store, csi: {driver: store.example.com, nodePublishSecretRef: {name: keys}}}
containers:
- name: web
  image: nginx
  volumeMounts:
  - {name: scratch, mountPath: /tmp}
  - {name: settings, mountPath: /etc/web, subPath: a.conf, readOnly: true, recursiveReadOnly: IfPossible, mountPropagation: None}
  - {name: host, mountPath: /logs, subPathExpr: $(POD), mountPropagation: HostToContainer}
  volumeDevices: [{name: claim, devicePath: /dev/data}]
---
volumes:
- name: facts
  downwardAPI:
    items:
    - {path: labels, fieldRef: {fieldPath: metadata.labels}}
    - {path: cpu, resourceFieldRef: {containerName: web, resource: requests.cpu}}
- name: all
  projected:
    defaultMode: 291
    sources:
    - {}
    - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3607}
    - configMap: {name: settings, items: [{key: a, path: a}]}
    - secret: {name: keys, items: [{key: b, path: b}]}
    - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
- name: own
  ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nics}]
containers: [{name: web, image: nginx, resources: {claims: [{name: gpu}, {name: nic, request: port}]}}]
---
tolerations:
- {operator: Exists}
- {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
- {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 307}
topologySpreadConstraints:
- {maxSkew: 5, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 7, labelSelector: {matchLabels: {app: web}}, nodeTaintsPolicy: Honor}
- {maxSkew: 5, topologyKey: host, whenUnsatisfiable: ScheduleAnyway}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
      - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: gpu, operator: Exists}, {key: cores, operator: Gt, values: ["4"]}]
      - matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
    preferredDuringSchedulingIgnoredDuringExecution: [{weight: 37, preference: {matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]}}]
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [shop], labelSelector: {matchLabels: {app: db}}}]
    preferredDuringSchedulingIgnoredDuringExecution: [{weight: 41, podAffinityTerm: {topologyKey: zone, namespaceSelector: {matchLabels: {team: a}}}}]
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, matchLabelKeys: [hash], labelSelector: {matchLabels: {app: web}}}]
    preferredDuringSchedulingIgnoredDuringExecution:
    - {weight: 43, podAffinityTerm: {topologyKey: host, labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}, {key: old, operator: DoesNotExist}]}}}
containers: [{name: web, image: nginx}]
---
hostNetwork: true
dnsConfig: {options: [{name: edns0}]}
dnsPolicy: ClusterFirstWithHostNet
containers: [{name: web, image: nginx, ports: [{name: http, containerPort: 8083}], securityContext: {privileged: true}}]
