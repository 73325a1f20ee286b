# The gate in four shards, each with a service of its own. The claim named project holds the checkout, and
# takes a file from each shard. When all have ended, run there: vernier status --merge shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: vernier-gate
spec:
  completionMode: Indexed
  completions: 4 # also in the command
  parallelism: 4
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # A verdict or bad usage is an answer. Only a shard that could not run is tried again.
      - action: FailIndex
        onExitCodes: {operator: In, values: [1, 2, 3]}
  template:
    spec:
      restartPolicy: Never
      # A Service named vernier would otherwise add VERNIER_* variables of its own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gate
          image: registry.example.com/vernier:1 # where you pushed it
          # Indexes count from 0 and shards from 1. Kubernetes reads $$ as $.
          # Each shard works in a copy, because a ledger's database cannot be shared between machines.
          args:
            - sh
            - -c
            - |
              shard=$$((JOB_COMPLETION_INDEX + 1))
              cp -R /project /tmp/project && cd /tmp/project || exit 4
              exec vernier gate --shard "$shard/4" --out "/project/shard-$shard.json" --screenshots "/project/screenshots/$shard"
          env:
            - {name: VERNIER_NO_SANDBOX, value: "true"}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: project, mountPath: /project}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: project, persistentVolumeClaim: {claimName: project}}
        - {name: tmp, emptyDir: {}}
