# Valid objects of each kind that has rules. pod-specs.yaml says what makes a good one.
apiVersion: v1
kind: Pod
metadata:
  generateName: web-
  namespace: shop
  labels: {app.kubernetes.io/name: web}
  annotations: {example.com/note: any text}
  finalizers: [example.com/cleanup]
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1234", controller: true}]
spec: {nodeName: node-1, restartPolicy: OnFailure, activeDeadlineSeconds: 907, containers: [{name: web, image: nginx}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}}
spec:
  replicas: 5
  minReadySeconds: 11
  progressDeadlineSeconds: 307
  revisionHistoryLimit: 7
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
  template: {metadata: {labels: {app: web, tier: front}, annotations: {a: b}}, spec: {containers: [{name: web, image: nginx}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {strategy: {type: Recreate}, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: nginx}]}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec: {replicas: 5, minReadySeconds: 11, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: nginx}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  revisionHistoryLimit: 7
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 10%}}
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec: {updateStrategy: {type: OnDelete}, selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 5
  serviceName: db
  podManagementPolicy: Parallel
  ordinals: {start: 7}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 11}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: postgres, volumeMounts: [{name: data, mountPath: /data}]}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  completionMode: Indexed
  manualSelector: false
  completions: 17
  parallelism: 5
  backoffLimitPerIndex: 7
  maxFailedIndexes: 11
  activeDeadlineSeconds: 907
  ttlSecondsAfterFinished: 307
  podReplacementPolicy: Failed
  successPolicy: {rules: [{succeededIndexes: "0,2-4"}, {succeededCount: 13}, {succeededIndexes: 1-9, succeededCount: 3}]}
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: main, operator: In, values: [23, 41]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  backoffLimit: 7
  suspend: true
  completionMode: Indexed
  backoffLimitPerIndex: 5
  completions: 17
  maxFailedIndexes: 11
  managedBy: example.com/queue
  selector: {matchLabels: {run: one}}
  template: {metadata: {labels: {run: one}}, spec: {restartPolicy: OnFailure, containers: [{name: main, image: busybox}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "*/15 0-6,22 * JAN-JUN mon"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 307
  successfulJobsHistoryLimit: 5
  failedJobsHistoryLimit: 7
  jobTemplate: {spec: {backoffLimit: 11, template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: hourly}
spec: {schedule: "@hourly", jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: busybox}]}}}}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 83}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalTrafficPolicy: Local
  internalTrafficPolicy: Cluster
  loadBalancerSourceRanges: [10.0.0.0/8]
  loadBalancerClass: example.com/fast
  externalIPs: [192.0.2.7]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 607}}
  ports: [{name: http, port: 83, targetPort: http, appProtocol: http}, {name: dns, port: 53, targetPort: 5353, protocol: UDP, nodePort: 30053}]
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {clusterIP: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 607}}, selector: {app: db}, ipFamilyPolicy: SingleStack, ipFamilies: [IPv4]}
---
apiVersion: v1
kind: Service
metadata: {name: outside}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: edge
  tls: [{hosts: [shop.example.com], secretName: tls}, {hosts: ["*.example.com"]}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 83}}}}
      - {pathType: ImplementationSpecific, backend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}}
  - http: {paths: [{path: /api, pathType: Exact, backend: {service: {name: api, port: {name: http}}}}]}
  - host: "*.example.com"
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: all}
spec: {defaultBackend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress:
  - from: [{podSelector: {matchLabels: {app: lb}}, namespaceSelector: {}}, {namespaceSelector: {matchLabels: {team: a}}}, {podSelector: {}}]
    ports: [{port: http}, {protocol: UDP}]
  - {}
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.7.0.0/16]}}, {ipBlock: {cidr: "::/0"}}], ports: [{protocol: TCP, port: 5003, endPort: 5107}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {app: web}}
data: {level: debug, app.conf: "a = b"}
binaryData: {logo.png: AAEC}
immutable: true
---
apiVersion: v1
kind: Secret
metadata: {name: db}
data: {password: bWFkZS11cA==}
stringData: {user: web}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, stringData: {username: a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: fast
  volumeMode: Block
  selector: {matchLabels: {tier: gold}}
  resources: {requests: {storage: 1Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: data}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: both}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: data}
  dataSourceRef: {kind: PersistentVolumeClaim, name: data}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 17
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 73}}}
  - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
  - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
  - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 2k}}}
  - {type: External, external: {metric: {name: queue, selector: {matchLabels: {q: a}}}, target: {type: Value, value: "30"}}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 31, selectPolicy: Max, policies: [{type: Percent, value: 53, periodSeconds: 61}]}
    scaleDown: {selectPolicy: Disabled}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: ReplicationController, name: web}, maxReplicas: 17}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 5, maxReplicas: 17, targetCPUUtilizationPercentage: 73}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: ReplicationController, name: web}, maxReplicas: 17}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}, unhealthyPodEvictionPolicy: AlwaysAllow}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 1}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "system:reader"}
rules: [{apiGroups: [""], resources: [pods, pods/log], resourceNames: [web], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: monitor}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
aggregationRule: {clusterRoleSelectors: [{matchLabels: {monitor: "true"}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "system:reader"}
subjects: [{kind: ServiceAccount, name: web}, {kind: User, name: a@example.com}, {kind: Group, apiGroup: rbac.authorization.k8s.io, name: "system:nodes"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: monitors}
roleRef: {kind: ClusterRole, name: monitor}
subjects: [{kind: ServiceAccount, name: monitor, namespace: ops}]
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: web
  resourceAttributes:
    verb: list
    resource: pods
    fieldSelector: {rawSelector: a=b}
    labelSelector: {requirements: [{key: app, operator: In, values: [web]}]}
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec: {user: web, resourceAttributes: {labelSelector: {rawSelector: a}, fieldSelector: {requirements: [{key: spec.nodeName, operator: In, values: [a]}, {key: b, operator: Exists}]}}}
---
{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {groups: [ops], nonResourceAttributes: {path: /healthz, verb: get}}}
---
{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, spec: {audiences: [vault], expirationSeconds: 3607}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus}
spec:
  devices:
    requests:
    - name: one
      exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 5, selectors: [{cel: {expression: device.driver == "a"}}]}
    - {name: all, exactly: {deviceClassName: nic, allocationMode: All}}
    - {name: any, firstAvailable: [{name: big, deviceClassName: big}, {name: small, deviceClassName: small, count: 7}]}
    constraints: [{requests: [one, any/big], matchAttribute: example.com/numa}]
    config: [{requests: [one], opaque: {driver: gpu.example.com, parameters: {mode: shared}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: nics}
spec:
  metadata: {labels: {app: web}}
  spec: {devices: {requests: [{name: port, exactly: {deviceClassName: nic}}]}}
