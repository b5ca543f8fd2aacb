apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: gpus
spec:
  devices:
  - attributes:
      fast:
        bool: false
      model:
        string: x
    consumesCounters:
    - counterSet: card
      counters:
        claimed:
          valueFrom:
            capacityName: memory
        fixed:
          value: 40Gi
        zero:
          value: "0"
    name: half
  driver: gpu.example.com
  nodeName: node-1
  pool:
    generation: 1
    name: a
    resourceSliceCount: 1
  sharedCounters:
  - counters:
      memory:
        consumptionPolicy:
          default: 10Gi
          validValues:
          - 10Gi
          - 20Gi
        value: 80Gi
      slots:
        value: "0"
    name: card
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-01-02T03:04:05Z"
  labels:
    empty: ""
  name: train
  namespace: ml
spec:
  parallelism: 0
  scheduling:
    resourceClaims:
    - name: gpu
      resourceClaimName: shared
    schedulingPolicy:
      gang:
        minCount: 4
  template:
    metadata: {}
    spec:
      containers:
      - image: train:1
        livenessProbe:
          tcpSocket:
            port: 8080
        name: train
        readinessProbe:
          httpGet:
            port: metrics
        resources:
          limits:
            cpu: 1500m
            memory: 1Gi
      restartPolicy: Never
status:
  startTime: "2026-01-02T03:04:06Z"
  succeeded: 3
---
apiVersion: v1
kind: Pod
metadata:
  clusterName: east
  managedFields:
  - fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: m
    operation: Update
  name: old
spec:
  containers:
  - image: i
    name: c
    resources: {}
  workloadRef:
    name: w
    podGroup: g
status:
  nodeAllocatableResourceClaimStatuses:
  - resourceClaimName: claim
---
apiVersion: v1
data:
  binary: AP8=
  empty: ""
kind: Secret
metadata:
  name: bytes
