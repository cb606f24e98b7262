package smtp

// endOfData is what go-smtp reads once session.Data has taken the content straight from the connection.
// go-smtp then sends the reply that Data returned.
const endOfData = "."

func (f *lineFilter) onData(cmd command) {
	f.conn.transcript.client(cmd.line)
	if len(f.session.recipients()) == 0 {
		f.refuseEarlyContent()
		return
	}
	f.session.txn.content = newDataContent(f.conn)
	f.forward("DATA") // go-smtp refuses an argument
	f.forward(endOfData)
}

// onBdat handles a mail's first chunk; chunkReader reads the others. go-smtp is told DATA, because under BDAT it
// calls the session on a second goroutine, and takes a disconnect inside the last chunk for the end of the mail.
func (f *lineFilter) onBdat(cmd command) {
	first, err := openChunk(f.conn, cmd)
	if err != nil {
		f.session.refuseAndClose(replyBadBdat)
		return
	}
	if len(f.session.recipients()) == 0 {
		if drain(&first) {
			f.refuseEarlyContent()
		} else {
			f.session.refuseAndClose(replyNeedRcpt)
		}
		return
	}
	f.session.txn.content = newChunkedContent(f.conn, first)
	f.inject("DATA")
	f.forward(endOfData)
}

// refuseEarlyContent answers DATA or BDAT for a mail that has no recipient. It repeats the refusal that caused this,
// if there was one, so that a temporary refusal does not turn into a permanent one.
func (f *lineFilter) refuseEarlyContent() {
	if f.session.lastRefusal == nil {
		f.session.refuse(replyNeedRcpt)
	}
	f.conn.writeReply(f.session.lastRefusal)
}
