package notify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// typePrefix begins a CloudEvent's type. The specification asks for a reversed domain name.
const typePrefix = "io.dropout-operator."

type object = map[string]any

func encode(format v1alpha1.Format, m Message) (mediaType string, payload object) {
	switch format {
	case v1alpha1.FormatSlack:
		return "application/json", slack(m)
	case v1alpha1.FormatTeams:
		return "application/json", teams(m)
	default:
		return "application/cloudevents+json", cloudEvent(m)
	}
}

// slackEscapes covers the three characters with which Slack spells a mention or a link.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slack is a message for an incoming webhook. It has no markup, so that a column's name stays
// text; Slack finds the link by itself.
func slack(m Message) object {
	lines := slices.Concat([]string{m.headline()}, m.details(), []string{m.Link})
	return object{"text": slackEscapes.Replace(strings.TrimSpace(strings.Join(lines, "\n"))), "mrkdwn": false, "unfurl_links": false}
}

// teams is an Adaptive Card for a Workflows webhook. A TextRun, unlike a TextBlock, is never read
// as Markdown.
func teams(m Message) object {
	paragraph := func(text, weight string) object {
		return object{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": text, "weight": weight}}}
	}
	body := []object{paragraph(m.headline(), "bolder")}
	for _, line := range m.details() {
		body = append(body, paragraph(line, "default"))
	}
	card := object{"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": body}
	if m.Link != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": "Open", "url": m.Link}}
	}
	return object{"type": "message", "attachments": []object{
		{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil, "content": card},
	}}
}

// cloudEvent is a CloudEvent 1.0 in the HTTP binding's structured mode.
func cloudEvent(m Message) object {
	return object{
		"specversion":     "1.0",
		"id":              m.ID,
		"type":            typePrefix + string(m.Event),
		"source":          "/apis/" + v1alpha1.GroupVersion.Group + "/namespaces/" + m.Namespace + "/dropoutselections/" + m.Name,
		"subject":         cmp.Or(m.Run, m.Term, m.Name),
		"time":            m.At.UTC().Format(time.RFC3339),
		"datacontenttype": "application/json",
		"data":            m,
	}
}
