import os
import subprocess
import sys

from tests.served import serving


def test_generated_requests_find_no_server_error(sample_copy, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    thorough = os.environ.get("CLAIMSCOPE_FUZZ_EXAMPLES")
    phases = "examples,coverage,fuzzing" if thorough else "examples,fuzzing"
    with serving(sample_copy) as url:
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"),
            *("--checks", checks, "--phases", phases, "--max-examples", thorough or "10"),
            *("--seed", "1", "--suppress-health-check", "all", "--request-timeout", "120"),
        ]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 16" in run.stdout
