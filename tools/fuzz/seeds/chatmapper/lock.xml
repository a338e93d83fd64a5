<ChatMapperProject Title="Lock"><Assets><Conversations><Conversation ID="1"><Fields><Field Type="Text"><Title>Title</Title><Value>Lock</Value></Field></Fields><DialogEntries>
<DialogEntry ID="0" IsRoot="true"><OutgoingLinks><Link DestinationConvoID="1" DestinationDialogID="1"/></OutgoingLinks></DialogEntry>
<DialogEntry ID="1"><Fields><Field Type="Text"><Title>Dialogue Text</Title><Value>Hi &amp; bye</Value></Field></Fields><UserScript>x = 1</UserScript></DialogEntry>
</DialogEntries></Conversation></Conversations></Assets></ChatMapperProject>
