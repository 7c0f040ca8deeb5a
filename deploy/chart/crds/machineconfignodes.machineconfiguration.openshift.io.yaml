# Generated from libs/api by "npm run generate". Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machineconfignodes.machineconfiguration.openshift.io
  labels:
    openshift.io/operator-managed: ''
spec:
  group: machineconfiguration.openshift.io
  scope: Cluster
  names:
    kind: MachineConfigNode
    listKind: MachineConfigNodeList
    plural: machineconfignodes
    singular: machineconfignode
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: PoolName
          type: string
          jsonPath: .spec.pool.name
        - name: DesiredConfig
          type: string
          jsonPath: .spec.configVersion.desired
        - name: CurrentConfig
          type: string
          jsonPath: .status.configVersion.current
        - name: Updated
          type: string
          jsonPath: .status.conditions[?(@.type=="Updated")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: UpdatePrepared
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdatePrepared")].status
          priority: 1
        - name: UpdateExecuted
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdateExecuted")].status
          priority: 1
        - name: UpdatePostActionComplete
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdatePostActionComplete")].status
          priority: 1
        - name: UpdateComplete
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdateComplete")].status
          priority: 1
        - name: Resumed
          type: string
          jsonPath: .status.conditions[?(@.type=="Resumed")].status
          priority: 1
        - name: UpdatedFilesAndOS
          type: string
          jsonPath: .status.conditions[?(@.type=="AppliedFilesAndOS")].status
          priority: 1
        - name: CordonedNode
          type: string
          jsonPath: .status.conditions[?(@.type=="Cordoned")].status
          priority: 1
        - name: DrainedNode
          type: string
          jsonPath: .status.conditions[?(@.type=="Drained")].status
          priority: 1
        - name: RebootedNode
          type: string
          jsonPath: .status.conditions[?(@.type=="RebootedNode")].status
          priority: 1
        - name: UncordonedNode
          type: string
          jsonPath: .status.conditions[?(@.type=="Uncordoned")].status
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                node:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  required:
                    - name
                pool:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  required:
                    - name
                configVersion:
                  type: object
                  properties:
                    desired:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  required:
                    - desired
              required:
                - node
                - pool
                - configVersion
            status:
              default:
                observedGeneration: -1
              type: object
              properties:
                observedGeneration:
                  default: -1
                  description: The generation of the spec that this status describes.
                  type: integer
                configVersion:
                  type: object
                  properties:
                    current:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    desired:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  required:
                    - desired
                drift:
                  type: array
                  items:
                    type: object
                    properties:
                      path:
                        type: string
                      problem:
                        type: string
                    required:
                      - path
                      - problem
                  description: The first paths at which the host has strayed from its config.
                unmet:
                  type: array
                  items:
                    type: string
                  description: >-
                    The first things that the config asks for and the running kernel does not do yet, such as
                    a blocked module that stays loaded.
                lastError:
                  type: object
                  properties:
                    time:
                      type: string
                      format: date-time
                    config:
                      description: The rendered config that the node was to take.
                      type: string
                    message:
                      type: string
                  required:
                    - time
                    - message
                  description: The latest refusal or failure. It stays after the node has recovered.
                conditions:
                  maxItems: 20
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                        maxLength: 32768
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        format: date-time
                        nullable: true
                        type: string
                    required:
                      - type
                      - status
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
          required:
            - spec
          description: A report of one node's progress. Editing it does not steer the node.
          x-kubernetes-validations:
            - rule: self.metadata.name == self.spec.node.name
              message: spec.node.name must equal metadata.name
