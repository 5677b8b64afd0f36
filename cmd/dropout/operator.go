package main

import (
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpproxy"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/dropout-operator/dropout-operator/controllers"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/resource"
)

func newOperatorCommand() *cobra.Command {
	options := controllers.Options{JobProxy: *httpproxy.FromEnvironment()}
	command := &cobra.Command{
		Use:   "operator",
		Short: "Run the Kubernetes operator",
		Long: `Keep every DropoutSelection's list published for the current term, by starting Jobs.
The cluster is that of KUBECONFIG, or the one that this pod runs in.
HTTP_PROXY, HTTPS_PROXY and NO_PROXY are passed on to the Jobs.`,
		Example: `  dropout operator --image registry.example.edu/dropout:0.1.0
  dropout operator --image registry.example.edu/dropout:0.1.0 --namespaces registrar --allowed-endpoints s3.example.edu`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.Validate(); err != nil {
				return badinput.Errorf("%w", err)
			}
			logger := logr.FromSlogHandler(slog.NewJSONHandler(command.ErrOrStderr(), nil))
			log.SetLogger(logger)
			klog.SetLogger(logger)
			cluster, err := config.GetConfig()
			if err != nil {
				return badinput.Errorf("no cluster to serve; set KUBECONFIG: %w", err)
			}
			if os.Getenv("KUBERNETES_SERVICE_HOST") != "" && cluster.Proxy == nil {
				cluster.Proxy = http.ProxyURL(nil) // A pod reaches its API server directly, whatever NO_PROXY lists.
			}
			return controllers.Run(command.Context(), cluster, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Image, "image", "", "the Jobs' image, which should be the operator's own (required)")
	flags.Func("job-defaults", "defaults for every resource's spec.job, as `YAML` such as '{nodeSelector: {pool: batch}}'", func(text string) (err error) {
		options.JobDefaults, err = resource.ParseJob(text)
		return err
	})
	flags.StringSliceVar(&options.Namespaces, "namespaces", nil, "the namespaces to serve (default all)")
	flags.IntVar(&options.MaxRuns, "max-runs", 4, "how many resources may have a Job at work at once")
	flags.DurationVar(&options.PollInterval, "poll-interval", time.Minute, "how often to look for a missing snapshot or a corrected Secret")
	flags.StringSliceVar(&options.AllowedEndpoints, "allowed-endpoints", nil, "the only storage endpoints that resources may name, such as *.example.edu (default any)")
	flags.BoolVar(&options.AllowLinkLocal, "allow-link-local", false, "admit storage at link-local addresses, where clouds serve a node's credentials")
	flags.StringVar(&options.STSEndpoint, "sts-endpoint", "", "turn web identity on, with this STS endpoint")
	flags.StringVar(&options.STSAudience, "sts-audience", "sts.amazonaws.com", "the audience of web identity tokens")
	flags.BoolVar(&options.LeaderElection, "leader-elect", false, "let only one replica work at a time")
	flags.StringVar(&options.LeaseName, "lease-name", "dropout-operator", "the Lease that the replicas compete for; another install in the namespace needs another")
	flags.StringVar(&options.MetricsAddress, "metrics-address", ":8080", `where to serve /metrics, or "0" not to`)
	flags.StringVar(&options.ProbeAddress, "probe-address", ":8081", `where to serve /healthz and /readyz, or "0" not to`)
	return command
}
