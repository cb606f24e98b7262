module github.com/catcher-mail/catcher/e2e/gosdk

go 1.26.8
