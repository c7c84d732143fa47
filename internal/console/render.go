package console

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"reveal": reveal}).ParseFS(templateFiles, "templates/*.html"))

// A frame is what every page shows around its content.
type frame struct {
	Title string
	// Base is the path of console.url.
	Base     string
	Person   *person
	Operator bool
}

func (v *visit) frame(title string) frame {
	return frame{Title: title, Base: basePath(v.policy.Console.URL), Person: v.person, Operator: v.isOperator()}
}

type noticePage struct {
	frame
	Advice string
}

func (v *visit) showNotice(status int, title, advice string) {
	render(v, status, "notice.html", noticePage{frame: v.frame(title), Advice: advice})
}

func (v *visit) showStoreDown(err error) {
	v.logStoreDown(err)
	v.showNotice(http.StatusServiceUnavailable, "The store cannot be reached", "No request can run until it is back. Try again in a moment.")
}

func (v *visit) logStoreDown(err error) {
	v.Log.Warn("the console cannot use the store", "error", err)
}

// render sends a whole page or none, so that no button stands under half a request.
func render[Page noticePage | requestsPage | requestPage | dashboardPage](v *visit, status int, name string, content Page) {
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, name, content); err != nil {
		v.Log.Error("the console cannot render a page", "page", name, "error", err)
		http.Error(v.w, "The page could not be made.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w)
}
