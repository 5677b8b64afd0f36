# One set of build flags everywhere, so that every target shares Go's build cache.
export CGO_ENABLED ?= 0
export PATH := $(CURDIR)/bin:$(PATH)
export KUBEBUILDER_ASSETS := $(CURDIR)/bin

VERSION ?= dev
IMAGE ?= localhost/dropout-operator:$(VERSION)

.DEFAULT_GOAL := help
.PHONY: help build tools test test-race e2e e2e-gitops bench quality lint generate check-generated cross image dist/install.yaml dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z].*:.*## / { printf "%-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/dropout
	go build -o bin/dropout ./cmd/dropout

tools: ## Fetch the servers and tools that the tests run into bin/
	@hack/tool kube-apiserver etcd kubectl helm minio weed promtool

test: tools ## Run every test but the end-to-end ones
	go test -vet=off ./...

test-race: tools ## The same under the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -vet=off -race -timeout 30m ./...

e2e: ## Build the image and test it on a throwaway cluster; E2E_FLAGS go to the test binary
	@hack/tool kubectl helm minio argocd redis-server prometheus tinyproxy
	hack/e2e -test.skip 'TestFlux|TestKueue' $(E2E_FLAGS)

e2e-gitops: ## Test the image under Argo CD, Flux and Kueue; the first run compiles the last two
	@hack/tool kubectl helm minio argocd redis-server source-controller kustomize-controller kueue
	hack/e2e -test.run 'TestArgoCD|TestFlux|TestKueue' $(E2E_FLAGS)

bench: build ## Time us beside the Python peer; BENCH_FLAGS go to bench/speed
	@hack/peer
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE go run ./bench/speed -python bin/peer/bin/python -rscript bin/peer/bin/Rscript $(BENCH_FLAGS)

quality: ## Compare each candidate's quality with the peer's
	@hack/peer
	go run ./bench/quality -python bin/peer/bin/python

lint: ## Run go vet, golangci-lint and actionlint
	@hack/tool golangci-lint actionlint
	bin/actionlint
	go vet -tags e2e ./...
	bin/golangci-lint run --allow-serial-runners ./...

generate: ## Regenerate the CRD, RBAC, the resource's reference and the assembly
	@hack/tool controller-gen
	go generate ./...

check-generated: ## Fail if `make generate` changes anything
	@digests() { git ls-files -z --cached --others --exclude-standard | xargs -0 cksum; }; \
	before=$$(digests) && $(MAKE) --no-print-directory generate && stale=$$(digests | grep -vxF "$$before" | cut -d' ' -f3-) && \
	if [ -n "$$stale" ]; then printf 'These were out of date:\n%s\n' "$$stale" >&2; exit 1; fi

cross: ## Check that the product builds for arm64
	GOARCH=arm64 go build -o /dev/null ./cmd/dropout

image: ## Build IMAGE, and save it as dist/image.tar
	hack/image $(IMAGE) $(VERSION) dist/image.tar

dist/install.yaml: ## Write one manifest that installs the operator from IMAGE
	@hack/tool kubectl
	@mkdir -p dist/kustomize
	@printf 'resources: [../../config/default]\nimages: [{name: dropout-operator, newName: "%s"}]\n' '$(IMAGE)' >dist/kustomize/kustomization.yaml
	bin/kubectl kustomize dist/kustomize >$@

dist: dist/install.yaml ## Write the files of release VERSION, which install IMAGE, into dist/release
	@hack/tool helm goreleaser syft
	hack/dist $(IMAGE) $(VERSION)
