"""Installs the top-level folders under the one import name, `misheard`."""

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

FOLDERS = [
    "schema",
    "speech",
    "resolution",
    "evaluation",
    "models",
    "components",
    "serving",
    "pipeline",
    "kubeflow",
    "cli",
    "examples",
]


class BuildWithoutSetupScript(build_py):
    """The checkout is the package, so this script would otherwise ship in it."""

    def find_package_modules(self, package: str, package_dir: str) -> list[tuple[str, str, str]]:
        modules = super().find_package_modules(package, package_dir)
        return [module for module in modules if module[:2] != ("misheard", "setup")]


setup(
    name="misheard",
    version="0.1.0",
    description="Domain, intent and slot models that stand up to speech recognition errors",
    license="MIT",
    python_requires=">=3.13",
    package_dir={"misheard": "."},
    packages=["misheard", *(f"misheard.{name}" for name in find_packages(include=[f"{f}*" for f in FOLDERS]))],
    package_data={
        "": ["presets/*.yaml", "studies/*.yaml", "tfdv/*.pbtxt", "*.jsonl", "*.html"],
        "misheard": ["run", "requirements.lock"],  # so that a wheel can install itself on any glibc
    },
    cmdclass={"build_py": BuildWithoutSetupScript},
    entry_points={"console_scripts": ["misheard = misheard.cli.main:main"]},
    install_requires=[
        "tfx==1.21.*",  # the stages subclass its executors, which change between minor releases
        "keras>=3.15.1,<3.16",  # 3.16 breaks keras-hub 0.32
        "keras-hub>=0.32",
        "kfp>=2.16.1",
        "kfp-kubernetes>=2.16.1",
        "kfp-server-api",
        "aiohttp",
        "filelock",
        "grpcio",
        "huggingface-hub",
        "jinja2",
        "matplotlib",
        "numpy",
        "pandas",
        "pocketsphinx>=5",  # for its pronouncing dictionary
        "protobuf>=5.26",
        "pydantic>=2.12",
        "pypinyin>=0.55",
        "python-dateutil",
        "pytz",  # for its names of countries
        "pyyaml",
        "rapidfuzz",
        "regex",
        "rich",
        "safetensors",
        "scikit-learn",
        "scipy",
        "tensorboard",
        "tensorflow-serving-api",
        "text2num>=3.1",
        "tqdm",
        "urllib3",
        "wordfreq>=3",
    ],
    extras_require={
        "dev": [
            "cryptography",
            "hypothesis",
            "import-linter",
            "ipykernel",
            "mypy",
            "nbclient",
            "playwright",
            "psutil",
            "pytest",
            "pytest-xdist",
            "ruff",
            "sentencepiece",
            "tokenizers",
            "types-PyYAML",
        ],
        "cuda": ["tensorflow[and-cuda]"],
        # Piper is GPL-3.0, so it must stay optional.
        "transcribe": ["ctranslate2", "onnxruntime", "piper-tts>=1.9.4", "soundfile", "tokenizers>=1"],
    },
)
