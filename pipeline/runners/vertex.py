"""For `tfx pipeline compile --engine=vertex`, which writes pipeline.json."""

from misheard.pipeline.runners.environment import job_from_environment, required

if __name__ == "__main__":
    with job_from_environment() as job:
        image = required("MISHEARD_IMAGE", "an image built from kubeflow/Dockerfile")

        from tfx.orchestration.kubeflow.v2 import kubeflow_v2_dag_runner as vertex

        from misheard.pipeline.dag import pipeline_for

        vertex.KubeflowV2DagRunner(vertex.KubeflowV2DagRunnerConfig(default_image=image)).run(pipeline_for(job))
