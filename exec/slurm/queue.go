package slurm

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A status is what Slurm says of a task that has not ended.
type status struct {
	pending bool
	reason  string
}

// queue returns the batch's tasks that wait or run.
func (c cluster) queue(ctx context.Context, f folder) (map[int]status, error) {
	out, err := c.call(ctx, "squeue", "--noheader", "--all", "--array", "--name="+f.jobName(), "--format=%K|%T|%r")
	tasks := map[int]status{}
	for line := range strings.Lines(out) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 3)
		if index, err := strconv.Atoi(fields[0]); err == nil && len(fields) == 3 {
			tasks[index] = status{slices.Contains([]string{"PENDING", "RESV_DEL_HOLD", "REQUEUE_HOLD", "SPECIAL_EXIT"}, fields[1]), fields[2]}
		}
	}
	return tasks, err
}

// idle reports that the user is known to have no job in some states.
func (c cluster) idle(ctx context.Context, states string) bool {
	out, err := c.call(ctx, "squeue", "--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--states="+states, "--format=%i|")
	return err == nil && !strings.Contains(out, "|")
}

// The reasons are those of https://slurm.schedmd.com/job_reason_codes.html. For
// some, squeue prints a sentence in place of the code.
var (
	// never matches what lies in the job's own request, or has ended it in all but name.
	never = regexp.MustCompile(strings.Join([]string{
		`^Partition(Config|NodeLimit|TimeLimit)$`, `^(BadConstraints|MaxMemPerLimit)$`,
		`^(Assoc|QOS)Max\w+Per(Job|Node)(Limit)?$`, `^QOSMin`,
		`^Invalid(Account|QOS)$`, `^(Account|QOS)NotAllowed$`, `use.this.partition`,
		`^Reservation(Deleted|Invalid)$`, `^(DependencyNeverSatisfied|DeadLine|JobHoldMaxRequeue)$`, `requeued.held`,
	}, "|"))
	// perUser matches limits on the sum of a user's running jobs, which one job may exceed by itself.
	perUser = regexp.MustCompile(`^(QOSMax\w+PerUser(Limit)?|AssocMaxJobsLimit)$`)
	// tooMany matches sbatch's refusals for the number of jobs in the queue.
	tooMany = regexp.MustCompile(`(Max|Grp)SubmitJob`)
)
