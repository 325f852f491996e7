"""For `tfx pipeline create --engine=local` and `tfx run create --engine=local`."""

from misheard.pipeline.runners.environment import job_from_environment

if __name__ == "__main__":
    with job_from_environment() as job:
        from tfx.orchestration.local.local_dag_runner import LocalDagRunner

        from misheard.pipeline.dag import pipeline_for

        LocalDagRunner().run(pipeline_for(job))
