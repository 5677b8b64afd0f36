package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/notify"
)

func newStatusCommand() *cobra.Command {
	var at cluster
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status NAME",
		Short: "Show the state and the runs of a DropoutSelection in a cluster",
		Long: `Show the state and the runs of a DropoutSelection in a cluster. A run that waits for approval is
shown beside the published one. It needs only the right to get the resource.`,
		Example: "  dropout status undergraduates --namespace registrar",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			selection, err := at.selection(cmd, args[0])
			if err != nil {
				return err
			}
			out, status := cmd.OutOrStdout(), selection.Status
			if asJSON {
				return printJSON(out, status)
			}
			printState(out, selection)
			printLists(out, status)
			if held := status.Held; held != nil {
				printHold(out, held)
				fmt.Fprintf(out, "To read its report: %s --run %s\n", commandFor(cmd, "fetch", selection), held.Run)
				fmt.Fprintf(out, "To approve it: %s %s\n", commandFor(cmd, "approve", selection), held.Run)
			}
			printHistory(out, status.History)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the resource's status")
	at.register(cmd)
	return cmd
}

func printState(out io.Writer, selection *v1alpha1.DropoutSelection) {
	w, status := columns(out), selection.Status
	defer w.Flush()
	fmt.Fprintf(w, "Resource\t%s\n", selection.Owner())
	if status.ObservedGeneration != selection.Generation || status.ObservedRerun != selection.Rerun() {
		fmt.Fprintln(w, "Note\tThe operator has not seen the latest change yet.")
	}
	for _, row := range [][2]string{{"State", v1alpha1.ConditionReady}, {"Announcements", v1alpha1.ConditionAnnounced}} {
		if condition := meta.FindStatusCondition(status.Conditions, row[1]); condition != nil {
			fmt.Fprintf(w, "%s\t%s: %s\n", row[0], condition.Reason, condition.Message)
		}
	}
	if term := status.Term; term != nil {
		fmt.Fprintf(w, "Term\t%s, since %s\n", term.Name, moment(term.At))
	}
	if next := status.NextTerm; next != nil {
		fmt.Fprintf(w, "Next term\t%s, from %s\n", next.Name, moment(next.At))
	}
	if active := status.Active; active != nil && active.Progress != nil {
		fmt.Fprintf(w, "Progress\t%d of %d tasks\n", active.Progress.Done, active.Progress.Total)
	}
}

// printLists gives the published and the held run a column each.
func printLists(out io.Writer, status v1alpha1.DropoutSelectionStatus) {
	table := [][]string{{"", "Run", "Term", "Listed", "Expected coverage", "Model", "Threshold", "Test coverage", "Test precision"}}
	add := func(title, run, term string, list v1alpha1.List, choice v1alpha1.Choice) {
		model := []string{"one for each group", "-", "-", "-"}
		if test := choice.Test; test != nil {
			model = []string{choice.Model, fmt.Sprintf("%.3g", choice.Threshold), summary.Percent(test.Recall), summary.Percent(test.Precision)}
		}
		size := fmt.Sprintf("%d of %d", list.Size, list.Roster)
		table = append(table, append([]string{title, run, cmp.Or(term, "-"), size, notify.Reach(list)}, model...))
	}
	if current := status.Current; current != nil {
		add("Published", current.Run, current.Term, current.List, current.Choice)
	}
	if held := status.Held; held != nil && held.List != nil {
		add("Held", held.Run, held.Term, *held.List, held.Choice)
	}
	if len(table) == 1 {
		return
	}
	w := columns(out)
	defer w.Flush()
	for row, name := range table[0] {
		fmt.Fprint(w, "\n", name)
		for _, column := range table[1:] {
			fmt.Fprint(w, "\t", column[row])
		}
	}
	fmt.Fprintln(w)
}

func printHold(out io.Writer, held *v1alpha1.HeldRun) {
	fmt.Fprintln(out, "\nWhy the run is held:")
	for _, cause := range held.Causes {
		fmt.Fprintf(out, "- %s: %s\n", cause.Check, cause.Message)
	}
	if held.Difference != nil {
		fmt.Fprintln(out, notify.Change(*held.Difference))
	}
}

func printHistory(out io.Writer, history []v1alpha1.Record) {
	if len(history) == 0 {
		return
	}
	w := columns(out)
	defer w.Flush()
	fmt.Fprintln(w, "\nWhen\tTerm\tOutcome\tRun")
	for _, record := range history {
		outcome := string(record.Outcome)
		if record.Publication != nil {
			outcome += " (" + record.Publication.Reason + ")"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", moment(record.At), cmp.Or(record.Term, "-"), outcome, cmp.Or(record.Run, "-"))
	}
}

func moment(t metav1.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }
