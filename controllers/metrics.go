package controllers

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

func gauge(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("dropout_selection_"+name, help, append([]string{"namespace", "name"}, labels...), nil)
}

var (
	conditionGauge = gauge("condition", "1 for each condition that the resource has.", "type", "status", "reason")
	nextTermGauge  = gauge("next_term_timestamp_seconds", "When the next term begins.")
	runOutGauge    = gauge("terms_run_out", "1 when no named term follows the current one.")
	progressGauge  = gauge("run_progress_ratio", "The share of the active run's tasks that are done.")
	failuresGauge  = gauge("failed_attempts", "How many attempts in a row at the run that is due have failed.")
	publishedGauge = gauge("published_timestamp_seconds", "When the published run finished.")
	listSizeGauge  = gauge("list_size", "How many students the published list holds.")
	coverageGauge  = gauge("expected_coverage_ratio", "The share of coming dropouts that the published list is expected to hold.")
)

// collector derives the metrics from the statuses at each scrape, so that none outlives its resource.
type collector struct{ overview *overview }

// Start serves the metrics for as long as this replica leads.
func (c collector) Start(ctx context.Context) error {
	if err := metrics.Registry.Register(c); err != nil {
		return err
	}
	<-ctx.Done()
	metrics.Registry.Unregister(c)
	return nil
}

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{conditionGauge, nextTermGauge, runOutGauge, progressGauge, failuresGauge, publishedGauge, listSizeGauge, coverageGauge} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	for name, status := range c.overview.all() {
		emit := func(desc *prometheus.Desc, value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append([]string{name.Namespace, name.Name}, labels...)...)
		}
		for _, condition := range status.Conditions {
			emit(conditionGauge, 1, condition.Type, string(condition.Status), condition.Reason)
		}
		if status.NextTerm != nil {
			emit(nextTermGauge, float64(status.NextTerm.At.Unix()))
		}
		if termsRunOut(status) {
			emit(runOutGauge, 1)
		}
		if status.Active != nil && status.Active.Progress != nil {
			emit(progressGauge, float64(status.Active.Progress.Done)/float64(status.Active.Progress.Total))
		}
		if status.Failure != nil {
			emit(failuresGauge, float64(status.Failure.Attempts))
		}
		if current := status.Current; current != nil {
			emit(publishedGauge, float64(current.FinishedAt.Unix()))
			emit(listSizeGauge, float64(current.List.Size))
			emit(coverageGauge, current.List.ExpectedCoverage)
		}
	}
}
