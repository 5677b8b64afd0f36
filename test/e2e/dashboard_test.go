//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func TestEachQueryOfTheDashboardReturnsData(t *testing.T) {
	t.Parallel()
	s := newScenario(t, "dashboard")
	query := s.startPrometheus()
	awaitScrape := func(metric string) {
		s.Helper()
		s.eventually(func() error { return query("dropout_selection_" + metric + `{namespace="dashboard"}`) })
	}

	s.selection.Spec.Schedule = &v1alpha1.Schedule{Terms: []v1alpha1.Term{{Name: "now", At: "2020-01-01"}, {Name: "next", At: "2100-01-01"}}}
	key := s.selection.Spec.Cohort.Path
	check(s.bucket.Put(t.Context(), key, []byte("a,b\n1,2\n"), storage.Always))
	s.apply()
	awaitScrape("failed_attempts")
	s.link.pauseAfter(tasks / 2)
	s.upload(key, 1)
	awaitScrape("run_progress_ratio")
	s.link.resume()
	awaitScrape("list_size")

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	check(json.Unmarshal([]byte(readText("../../charts/dropout-operator/files/dashboard.json")), &dashboard))
	if len(dashboard.Panels) == 0 {
		t.Error("the dashboard has no panel")
	}
	variables := strings.NewReplacer("$namespace", s.selection.Namespace, "$__rate_interval", "1m")
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			if err := query(variables.Replace(target.Expr)); err != nil {
				t.Error(err)
			}
		}
	}
}

// startPrometheus scrapes the chart's Service. Its query fails unless it has had data at some time since.
func (s *scenario) startPrometheus() (query func(expression string) error) {
	began, apiServer, address := time.Now(), freePort(), "127.0.0.1:"+freePort()
	start(s.T, nil, "kubectl", "proxy", "--port", apiServer, "--accept-paths=/proxy/metrics$")
	start(s.T, nil, "prometheus", "--web.listen-address", address, "--storage.tsdb.path=data", "--config.file", tempFile(s.T, fmt.Sprintf(`
scrape_configs:
  - job_name: operator
    scrape_interval: 2s
    honor_labels: true
    metrics_path: /api/v1/namespaces/%s/services/%s:metrics/proxy/metrics
    static_configs: [{targets: ["127.0.0.1:%s"]}]
`, operatorNamespace, release, apiServer)))
	return func(expression string) error {
		reply, err := http.PostForm("http://"+address+"/api/v1/query_range", url.Values{
			"query": {expression}, "start": {began.Format(time.RFC3339Nano)}, "end": {time.Now().Format(time.RFC3339Nano)}, "step": {"250ms"},
		})
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		var answer struct {
			Error string
			Data  struct{ Result []any }
		}
		if err := json.NewDecoder(reply.Body).Decode(&answer); err != nil {
			return err
		}
		if len(answer.Data.Result) == 0 {
			return fmt.Errorf("%s returns no data %s", expression, answer.Error)
		}
		return nil
	}
}
