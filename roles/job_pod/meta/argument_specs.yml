---
argument_specs:
  main:
    short_description: Renders the pod that backs up, restores or archives, as the fact job_pod_template
    options:
      job_pod_work:
        description: The work, as a plan describes it.
        type: dict
        required: true
      job_pod_resources:
        description: The resources of each container that runs no server.
        type: dict
      pod_security:
        description: The pod's security context.
        type: dict
        required: true
      container_security:
        description: The containers' security context.
        type: dict
        required: true
