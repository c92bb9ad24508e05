"""Does to odesat-run what shells and pipelines do: job_control.py LAUNCHER CASE."""
import os
import select
import signal
import subprocess
import sys
import time

launcher, case = sys.argv[1:]
signal.alarm(30)


def stop_itself():
    job = subprocess.Popen([launcher, "sh", "-c", "echo $$; kill -STOP $$; exit 5"], stdout=subprocess.PIPE)
    program = int(job.stdout.readline())
    assert os.WIFSTOPPED(os.waitpid(job.pid, os.WUNTRACED)[1])
    return job, program


def continue_the_job():
    job, _ = stop_itself()
    os.kill(job.pid, signal.SIGCONT)
    assert job.wait() == 5


def continue_the_program():
    job, program = stop_itself()
    time.sleep(0.2)
    os.kill(program, signal.SIGCONT)
    assert job.wait() == 5


def close_pipes():
    reading, writing = os.pipe()
    script = f"exec 1>&- 2>&- {writing}>&-; exec sleep 60"
    job = subprocess.Popen([launcher, "bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, pass_fds=[writing])
    os.close(writing)
    try:
        for pipe in reading, job.stdout.fileno(), job.stderr.fileno():
            assert select.select([pipe], [], [], 10)[0] and os.read(pipe, 1) == b"", pipe
        assert job.poll() is None
    finally:
        job.kill()


{"continue-job": continue_the_job, "continue-program": continue_the_program, "close-pipes": close_pipes}[case]()
